// The sheet from which the banker's marker is cut.
import "../common/nav.js";
import { find } from "../common/dom.js";

find("#print").onclick = () => print();
