import { showComparison } from "page/compare.js";
import { showRun } from "page/run.js";
import { showSweep } from "page/sweep.js";

/** @type {RunData | SweepData | CompareData} */
const data = JSON.parse(d3.select("#data").text());
if (data.kind === "run") showRun(data);
else if (data.kind === "sweep") showSweep(data);
else showComparison(data);
