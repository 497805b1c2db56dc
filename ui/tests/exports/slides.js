/** A made-up slide of every kind, with very short, usual or very long text. */

const FILLER =
  " It read the lease again from the first page to the last, and found no word of the notice period.";

const drawn = (width, height) =>
  ["#2465c9", "#5f9ef5"].map(
    (fill) =>
      `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}"><rect width="100%" height="100%" fill="${fill}"/></svg>`,
  );

export function everyKind(length) {
  const words = (usual, times = 1) =>
    ({
      short: usual.split(" ")[0],
      usual,
      long: `${usual} ${"x".repeat(30 * times)}${FILLER.repeat(times)}`,
    })[length];
  const several = (few, usual, many, make) =>
    Array.from({ length: { short: few, usual, long: many }[length] }, (_, index) => make(index));
  const sides = (make) =>
    several(1, 2, 2, (index) => {
      const name = words(["First attempt (depth 1)", "Second attempt (depth 2)"][index]);
      return make({ name, colour: index + 1, verdict: ["right", "wrong"][index] }, index);
    });
  const quote = (caption, is_code = false) => ({
    caption: words(caption),
    segments: [
      { text: `${words("Here is the lease. Find the notice period in it:", 4)} `, marked: false },
      { text: words("ninety days, in writing"), marked: true },
    ],
    is_code,
    source: null,
  });
  const helper = (name, presence, helpers = []) => ({
    name,
    detail: words("4 turns"),
    presence,
    helpers,
    source: null,
  });
  const moment = (level, lane, parent, start, seconds, text) => ({
    ...{ level, lane, parent, start, seconds, source: null },
    text: words(text),
    is_troubled: level === 1 && lane === 1,
    tokens: level === 0 ? 1200 : null,
  });
  const part = (start, end, kind, seconds) => ({ start, end, kind, seconds });
  const map = () => ({
    length: "104,000 characters",
    rows: [
      {
        name: words("Main model"),
        share: "Shown 19%",
        parts: [part(0, 0.19, "shown", 20), part(0.19, 1, "cut", 20)],
      },
      {
        name: "12 helpers",
        share: words("Shown 74%"),
        parts: several(0, 12, 12, (at) =>
          part(at * 0.0675, (at + 1) * 0.0675, at === 7 ? "failed" : "shown", 30),
        ),
      },
    ],
    marks: several(0, 2, 2, (at) => ({
      text: words(["The question", "The right answer"][at]),
      places: [[0, 0.999][at]],
      is_missed: at === 1,
    })),
  });
  const bodies = {
    words: {},
    quotes: {
      panels: sides((attempt, index) => ({
        attempt,
        quotes: [quote("What the helper was sent", index === 1), quote("What it replied")],
        remark: words("The helper had the whole lease."),
      })),
    },
    course: {
      lanes: sides((attempt) => ({
        attempt,
        beats: several(1, 4, 6, (index) => ({
          text: words(["Plans", "Reads the document", "Asks a helper, twice"][index] ?? "Has the answer"),
          turns: `Turn ${index + 1}`,
          is_key: index === 3,
          source: null,
        })),
      })),
    },
    helpers: {
      trees: sides((attempt, side) => ({
        attempt,
        root: helper(
          "Main model",
          "worked",
          several(1, 1 + side, 2 + 4 * side, (index) =>
            helper(
              "Helper",
              index === 1 ? "troubled" : "worked",
              side ? [helper("Its helpers", "unused")] : [],
            ),
          ),
        ),
        remark: words("No helper asked a helper of its own."),
      })),
    },
    reading: {
      panels: sides((attempt) => ({ attempt, map: map(), remark: words("The passage reached no model.") })),
    },
    endings: {
      endings: sides((attempt) => ({
        attempt,
        remark: words("It handed in its answer on turn 4."),
        answer: quote("Its answer"),
        facts: [
          ["Time", "3 min 5 s"],
          ["Turns", "4"],
          ["Cost", words("$0.02")],
        ],
      })),
    },
    tally: {
      rows: several(1, 3, 9, (index) => ({
        text: words("Right at depth 1, and wrong at depth 2"),
        count: [3, 11, 0][index] ?? index,
        of: index < 3 ? 15 : 1200,
        colour: index % 3 || null,
        is_key: index === 0,
      })),
    },
    figure: {
      figure: null,
      drawings: { wide: drawn(9, 4), narrow: drawn(4, 5) },
    },
    gallery: {
      cards: several(1, 3, 6, () => ({
        title: words("Made up an answer"),
        detail: words("made-up · lease · 12 s"),
        quote: quote("Turn 3"),
      })),
    },
    replay: {
      tracks: sides((attempt, side) => ({
        attempt,
        seconds: 100 + 100 * side,
        moments: [
          moment(0, 0, null, 0, 20, "Reads the document"),
          moment(0, 0, null, 20, 60, "Asks its helpers"),
          ...several(0, 2, 30, (lane) => moment(1, lane, 1, 30, 40, "Looks for the notice period")),
          ...several(0, side, side, () => moment(2, 0, 2, 40, 20, "Reads one page")),
          moment(0, 0, null, 80, 20 + 100 * side, "Hands in its answer"),
        ],
        map: map(),
        small_print: words("The helpers' tokens were not logged."),
      })),
    },
  };
  return Object.entries(bodies).map(([kind, body]) => ({
    kicker: words("How long is the notice period?"),
    heading: words("Both found the answer. Only one handed it in."),
    text: length === "short" ? "" : words("Two attempts at one question, by the same model.", 3),
    body: { kind, ...body },
    small_print: length === "short" ? "" : words("One pair of runs proves nothing about the others.", 2),
    notes: "",
    hidden: false,
  }));
}
