/** A step's prompt: what changed since the step before, or every message. */

import clsx from "clsx";
import { Info, Scissors } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FullPrompt, Message, MessageChange } from "../../api/bindings";
import { Segmented } from "../../kit/Segmented";
import { Fold } from "../../viewer/Fold";
import { counted, sentenceCase, whole } from "../../viewer/format";
import { Segments } from "../../viewer/text/Segments";

const CHUNK = 30_000;
/** A longer message starts folded, so that all the changes fit in view. */
const LONGEST_OPEN = 1500;

export function Prompt({ prompt }: { prompt: FullPrompt }): ReactNode {
  const { messages, changes, loss, caveat } = prompt;
  const [showsAll, showAll] = useState(false);
  return (
    <>
      {changes && (
        <div className="row">
          <Segmented<boolean>
            label="Show"
            value={showsAll}
            options={[
              [false, "What changed"],
              [true, "All messages"],
            ]}
            onChange={showAll}
          />
          <span className="small muted">
            {showsAll ? counted(messages.length, "message") : `Since the step before: ${changes.summary}`}
          </span>
        </div>
      )}
      {loss && (
        <p className="callout">
          <Scissors />
          {loss}
        </p>
      )}
      {caveat && (
        <p className="callout">
          <Info />
          {caveat}
        </p>
      )}
      {changes && !showsAll
        ? changes.messages.map((change, index) => (
            <Change key={index} change={change} messages={messages} hasLoss={loss !== null} />
          ))
        : messages.map((message, index) => (
            <MessageFold key={index} message={message} startsOpen={index >= messages.length - 2} />
          ))}
    </>
  );
}

interface ChangeProps {
  change: MessageChange;
  messages: Message[];
  /** What was lost then matters most, and what was added starts folded. */
  hasLoss: boolean;
}

function Change({ change, messages, hasLoss }: ChangeProps): ReactNode {
  if (change.kind === "unchanged") {
    return (
      <div className="prompt-change unchanged">
        <Fold title={`${counted(change.count, "message")} unchanged`}>
          {messages.slice(change.index, change.index + change.count).map((message, index) => (
            <MessageFold key={index} message={message} startsOpen={false} />
          ))}
        </Fold>
      </div>
    );
  }
  const message = change.kind === "dropped" ? change.message : messages[change.index];
  if (!message) return null;
  const tookQuestion = change.kind !== "added" && change.took_question;
  const isNews = change.kind === "added" && !hasLoss && message.content.length <= LONGEST_OPEN;
  return (
    <div className={clsx("prompt-change", change.kind)}>
      <MessageFold
        message={message}
        startsOpen={tookQuestion || change.kind === "rewritten" || isNews}
        tags={
          <>
            <span className="tag change-kind">{sentenceCase(change.kind)}</span>
            {tookQuestion && <span className="tag caution">Held the question</span>}
          </>
        }
      >
        {change.kind === "rewritten" && (
          <div className="rewritten-sides">
            {(["a", "b"] as const).map((side) => (
              <div key={side} className={side === "a" ? "before" : "after"}>
                <p className="aside">
                  {side === "a" ? "Before" : "Now"}
                  {change.words.clipped && ", as far as it was compared"}
                </p>
                <div className="box code mono text">
                  <Segments segments={change.words[side]} />
                </div>
              </div>
            ))}
          </div>
        )}
      </MessageFold>
    </div>
  );
}

interface FoldProps {
  message: Message;
  startsOpen: boolean;
  tags?: ReactNode;
  /** It stands in for the message's text. */
  children?: ReactNode;
}

function MessageFold({ message: { role, content }, startsOpen, tags, children }: FoldProps): ReactNode {
  return (
    <Fold
      startsOpen={startsOpen}
      title={
        <>
          <b>{sentenceCase(role)}</b>
          {tags}
          <span className="clip message-start">{content.slice(0, 200)}</span>
          <span className="number message-size">{counted(content.length, "character")}</span>
        </>
      }
    >
      {children || <LongText text={content} />}
    </Fold>
  );
}

function LongText({ text }: { text: string }): ReactNode {
  const [limit, setLimit] = useState(CHUNK);
  return (
    <>
      <div className="box code mono text">{text.slice(0, limit)}</div>
      {text.length > limit && (
        <button className="link" onClick={() => setLimit(limit + CHUNK)}>
          Show more ({whole(text.length - limit)} left)
        </button>
      )}
    </>
  );
}
