import { useIsMutating, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { commands, type Question } from "../../api/bindings";
import { read } from "../../api/queries";
import { useChange } from "./changing";

export function Questions({ questions }: { questions: Question[] }): ReactNode {
  const { mutate, isPending, variables } = useChange(commands.answerQuestion);
  const isBusy = useIsMutating({ mutationKey: ["reading"] }) > 0;
  if (questions.length === 0) return null;
  return (
    <ul className="questions" aria-label="Questions">
      {questions.map(({ id, text, choices }, at) => (
        <li key={id}>
          <p className="wrap">
            <b>{questions.length === 1 ? "One question." : `Question ${at + 1}.`}</b>{" "}
            <Text text={text} choices={choices} />
          </p>
          <div className="row">
            {choices.map(({ label, is_chosen: isChosen, answer }) => (
              <button
                key={label}
                className={clsx("button", isChosen && "primary")}
                title={isChosen ? "The figures use this until you answer" : undefined}
                disabled={isBusy}
                onClick={() => mutate(answer)}
              >
                {isPending && variables === answer && <LoaderCircle className="spin" />}
                <span className="clip">{label}</span>
                {isChosen && <small>for now</small>}
              </button>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** With the fields that it offers set as code. */
function Text({ text, choices }: Omit<Question, "id">): ReactNode {
  const fields = choices.map(
    ({ answer }) => answer.kind === "mapping" && "field" in answer.change && answer.change.field,
  );
  return text.split(/( )/).map((word, at) => (fields.includes(word) ? <code key={at}>{word}</code> : word));
}

/** Those of the whole study. */
export function OpenQuestions(): ReactNode {
  const { data = [] } = useQuery(read("questions"));
  return <Questions questions={data} />;
}
