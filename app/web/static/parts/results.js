// What each kind of job shows once it has succeeded.

import { h } from "../dom.js";
import { counted, figure, label, percent, sentence, whole } from "../words.js";
import { eventually } from "./feedback.js";
import { badge, facts, row, table, userLink, verdict } from "./figures.js";
import { gallery } from "./gallery.js";
import { structureFigures } from "./structure.js";

const SHOWN_STRUCTURES = 6;

/** The result as elements. Pictures arrive as they are read. */
export const result = (job, signal) =>
  ({ synthesize, localize, analyze, verify, identify, validate })[job.kind](job, signal);

const eyes = (job, signal) => eventually(h("div"), gallery(job, signal));

/** A table, if there are rows for it. */
const listed = (columns, rows) => rows.length > 0 && table(columns, h("tbody", rows));

const odds = (rate) => `1 in ${whole(1 / rate)}`;

function synthesize(job, signal) {
  const { images, identities, method, seed, source, privacy } = job.result;
  const pairs = [
    ["Images", whole(images)],
    ["Eyes", whole(identities)],
    ["Method", label(method)],
    ["Seed", String(seed)],
    ["Learned from", source && counted(source.eyes, "eye")],
    ["Nearest source eye", privacy?.closest_whole && figure(privacy.closest_whole)],
    ["A match is under", privacy && figure(privacy.whole_threshold)],
  ];
  return [facts(pairs), eyes(job, signal)];
}

function localize(job, signal) {
  const { images, ok, failed, skipped, skipped_files, labels } = job.result;
  const pairs = [
    ["Images", whole(images)],
    ["Irises found", whole(ok)],
    ["Failed", failed > 0 && whole(failed)],
    ["Identities", labels.identities ? whole(labels.identities) : "No labels"],
    ["Labelled by", labels.identities > 0 && label(labels.rule)],
    ["Files skipped", skipped > 0 && whole(skipped)],
  ];
  const passedOver = skipped_files.map(({ file, reason }) => row(file, sentence(reason)));
  return [facts(pairs), eyes(job, signal), listed(["Skipped file", "Why"], passedOver)];
}

function analyze(job, signal) {
  const { enrolment, structures, images } = job.result;
  if (enrolment) return enrolled(job.request.user, enrolment);
  const shown = (structure) => {
    const figures = eventually(h("div"), structureFigures(job, structure, signal));
    return h("article.stack", h("h2.name", structure.image), figures);
  };
  const drawn = structures.filter((each) => each.files?.map).slice(0, SHOWN_STRUCTURES);
  const failed = structures.filter((each) => each.status !== "ok");
  return [
    drawn.length > 0 && h("section.stage", h("div.structures", drawn.map(shown))),
    images > drawn.length &&
      h("p.soft", `The download has the analysis of ${counted(images, "image")}.`),
    listed(
      ["Failed image", "Why"],
      failed.map((each) => row(each.image, sentence(each.status))),
    ),
  ];
}

function enrolled(user, { users, enrolled, known, refused, refusals }) {
  const reason = [
    `${counted(enrolled, "image")} added to `,
    user ? userLink(user) : h("a", { href: "#/users" }, counted(users, "user")),
    ".",
    known > 0 && ` ${whole(known)} had been enrolled before.`,
    refused > 0 && ` ${whole(refused)} refused.`,
  ];
  const rows = refusals.map((each) => row(each.image, each.user, sentence(each.reason)));
  const taken = enrolled + known > 0;
  return [
    verdict(taken ? "pass" : "fail", taken ? "Enrolled" : "Not enrolled", reason),
    listed(["Refused image", "User", "Why"], rows),
  ];
}

const thresholdFacts = ({ threshold, false_match_rate }) => [
  ["A match is under", threshold && figure(threshold)],
  ["False matches", odds(false_match_rate)],
];

function verify({ result: found }) {
  const { user, match, distance, images } = found;
  const reason = [match ? "This is the eye of " : "This is not the eye of ", userLink(user), "."];
  const answer = (each) => `${each.match ? "Match" : "No match"}, at ${figure(each.distance)}`;
  return [
    verdict(match ? "pass" : "fail", match ? "Match" : "No match", reason),
    facts([["Distance", figure(distance)], ...thresholdFacts(found)]),
    byImage(images, answer),
  ];
}

function identify({ result: found }) {
  const { candidates, users, images } = found;
  const among = `among ${counted(users, "user")}.`;
  const named = ({ user, distance }) => h("div", userLink(user), `, at ${figure(distance)}`);
  const [best] = candidates;
  return [
    best
      ? verdict("pass", userLink(best.user), `The best match ${among}`)
      : verdict("fail", "Nobody", `There is no match ${among}`),
    facts([["Distance", best && figure(best.distance)], ...thresholdFacts(found)]),
    byImage(images, (each) => (each.candidates.length ? each.candidates.map(named) : "Nobody")),
  ];
}

function byImage(images, answer) {
  const line = (each) =>
    row(each.image, each.status === "ok" ? answer(each) : sentence(each.status));
  return images.length > 1 && listed(["Image", "Answer"], images.map(line));
}

function validate({ result: found }) {
  const { eer, eer_below, d_prime, degrees_of_freedom } = found.matchers.gabor;
  const bound = eer_below < 0.5 ? `under ${percent(eer_below)}` : "Too few pairs";
  const pairs = [
    ["Images", whole(found.images)],
    ["Identities", whole(found.identities)],
    ["Equal error rate", eer_below ? bound : eer !== null && percent(eer)],
    ["Decidability", d_prime && figure(d_prime)],
    ["Degrees of freedom", degrees_of_freedom && whole(degrees_of_freedom)],
  ];
  const checks = found.checks.map((each) => row(badge(each.status), each.title, each.message));
  return [
    verdict(found.verdict, label(found.verdict), found.summary),
    facts(pairs),
    listed(["Status", "Check", "Finding"], checks),
  ];
}
