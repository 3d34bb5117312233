// A run's data, unpacked.
import * as format from "page/format.js";
import { nodeName } from "page/layout.js";

/** @param {Packed} text */
function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes.buffer;
}

const [u8, u16, u32, i32, f32, f64] = [
  Uint8Array,
  Uint16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
];

/**
 * @template {string} Name
 * @param {Record<NoInfer<Name>, Packed>} packed
 * @param {Record<Name, new (bytes: ArrayBuffer) => ArrayLike<number>>} types
 */
function columns(packed, types) {
  const names = /** @type {Name[]} */ (Object.keys(types));
  return /** @type {Record<Name, ArrayLike<number>>} */ (
    Object.fromEntries(names.map((name) => [name, new types[name](unpack(packed[name]))]))
  );
}

export class Recording {
  /** @param {RunData} data */
  constructor(data) {
    const { tasks, detail, overview, matrix, channels, path } = data;
    this.data = data;
    /** Of the time axis, which is never empty. */
    this.end = data.time || 1e-6;
    this.listed = tasks.program.length;
    this.tasks = { ...tasks, ...columns(tasks, { host: u32, address: i32, start: f64, totals: f32 }) };
    this.spans = { ...detail.spans, ...columns(detail.spans, { end: f64, site: u32, activity: u8 }) };
    this.messages = columns(detail.messages, {
      sent: f64,
      arrived: f64,
      received: f64,
      startup: f32,
      transfer: f32,
      contention: f32,
      bytes: f64,
      sender: u16,
      receiver: u16,
      tag: i32,
      site: u32,
      receiveSite: u32,
      control: u8,
      route: u32,
    });
    this.overview = overview && { ...overview, ...columns(overview, { shares: u8 }) };
    this.matrix = { ...matrix, ...columns(matrix, { messages: u32, bytes: f64 }) };
    this.channels = { ...channels, ...columns(channels, { held: u8 }) };
    this.path = { ...path, ...columns(path, { end: f64, from: i32, to: i32, site: u32, inFlight: u8 }) };
  }

  /** Whether there is every span before this time, of the tasks below this one. @param {number} time @param {number} task */
  hasDetail(time, task) {
    return !this.overview || (time <= this.data.detail.until && task <= this.listed);
  }

  /** @param {number} task @param {number} span */
  spanStart(task, span) {
    return span === this.spans.first[task] ? this.tasks.start[task] : this.spans.end[span - 1];
  }

  /** The task's spans that overlap the times: the first, and the one after the last. @param {number} task @param {XY} times @returns {XY} */
  spansWithin(task, [from, to]) {
    const { first, end } = this.spans;
    const [low, high] = [first[task], first[task + 1]];
    if (to < this.tasks.start[task]) return [low, low];
    return [d3.bisectRight(end, from, low, high), Math.min(d3.bisectRight(end, to, low, high) + 1, high)];
  }

  /** @param {number} task */
  hostName(task) {
    return nodeName(this.data.machine, this.tasks.host[task]);
  }

  /** @param {number} task */
  describeTask(task) {
    if (task >= this.listed) return `task ${task}`;
    const { program, address, addressKind } = this.tasks;
    const known =
      addressKind === "tid" ? `t${address[task].toString(16)}` : `${addressKind} ${address[task]}`;
    return `task ${task} (${program[task]}, ${known}) on ${this.hostName(task)}`;
  }

  /** The call and its place, and on a second line the code. @param {number} site @param {string} prefix */
  describeSite(site, prefix = "") {
    const { call, place, code } = this.data.sites[site];
    const where = format.joined(" at ", call, place);
    return format.joined("\n", where && prefix + where, code && `    ${code}`);
  }

  /** @param {number} message */
  describeRoute(message) {
    const { routes, stops } = this.data.detail.messages;
    const [hops, ...via] = routes[this.messages.route[message]];
    const [from, to] = [this.messages.sender, this.messages.receiver].map((tasks) =>
      this.hostName(tasks[message]),
    );
    if (hops === 0) return `within ${from}`;
    const names = via.map((stop) => stops[stop]);
    return `${format.joined(" → ", from, ...names, via.length < hops - 1 && "…", to)} (${format.countOf(hops, "hop")})`;
  }

  /** @param {number} i */
  describeMessage(i) {
    const {
      sent,
      arrived,
      received,
      startup,
      transfer,
      contention,
      bytes,
      sender,
      receiver,
      tag,
      site,
      control,
    } = this.messages;
    const flight = arrived[i] - sent[i];
    const rest = flight - startup[i] - transfer[i] - contention[i];
    const split = Object.entries({
      ts: startup[i],
      transfer: transfer[i],
      contention: contention[i],
      hops: rest > flight * 1e-6 ? rest : 0,
    });
    return format.joined(
      "\n",
      `${control[i] ? "control message" : `tag ${tag[i]}`}, ${format.bytes(bytes[i])}, from task ${sender[i]} to task ${receiver[i]}`,
      this.describeSite(site[i]),
      this.describeRoute(i),
      `sent at ${format.time(sent[i])}, ${flight < Infinity ? `took ${format.roughTime(flight)}` : "never arrived"}`,
      flight < Infinity && split.map(([name, part]) => `${name} ${format.roughTime(part)}`).join(", "),
      !control[i] && (received[i] < Infinity ? `received at ${format.time(received[i])}` : "never received"),
    );
  }
}
