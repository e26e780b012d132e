import { tell } from "../common/dom.js";
import { ask } from "../common/api.js";
import { said, t } from "../words/translate.js";

const wanted = new URLSearchParams(location.search).get("next") ?? "";
const next = /^[a-z]+$/.test(wanted) ? wanted : "";

tell(document.querySelector("#needs"), next === "setup" ? t("Setting up needs a supervisor's login.") : null);
document.querySelector("#login").onsubmit = (event) => {
  event.preventDefault();
  ask("login", Object.fromEntries(new FormData(event.target))).then(
    () => location.replace(`./${next}`),
    (error) => tell(document.querySelector("#problem"), t("Not logged in: {0}.", said(error.message))));
};
