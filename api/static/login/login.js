// Logging in, and going on to the page that was asked for.
import { postJson } from "../common/api.js";
import { find, onSubmit, showMessage } from "../common/dom.js";
import { errorText, t } from "../words/translate.js";

const form = find("#login", HTMLFormElement);
const wanted = new URLSearchParams(location.search).get("next") ?? "";
// Only a page's bare name is followed, so that a link cannot lead to another site.
const nextPage = /^[a-z]+$/.test(wanted) ? wanted : "";

async function logIn() {
  try {
    await postJson("login", Object.fromEntries(new FormData(form)));
    location.replace(`./${nextPage}`);
  } catch (error) {
    showMessage(find("#problem"), t("Not logged in: {0}.", errorText(error)));
  }
}

const hint = nextPage === "setup" ? t("Setting up needs a supervisor's login.") : null;
showMessage(find("#needs"), hint);
onSubmit(form, logIn);
