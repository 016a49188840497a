import { stringify } from "yaml";
import { manifestOf } from "./examples.ts";
import { widgetCrd } from "./kubernetes.ts";

export const WIDGET_DEFINITION = widgetCrd({ type: "object", properties: { size: { type: "integer" } } });
export const WIDGET_CRD = stringify(WIDGET_DEFINITION);

export const widget = manifestOf("example.com/v1", "Widget");
