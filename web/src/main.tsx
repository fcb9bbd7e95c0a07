import { render } from "preact";

import { useAddress } from "./address";
import { App } from "./app";
import "./style.css";

function Page() {
  const { state, ...address } = useAddress();
  return state ? <App state={state} {...address} /> : null;
}

render(<Page />, document.getElementById("app") ?? document.body);
