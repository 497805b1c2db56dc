import { CircleCheck, CircleMinus, Pin, Scale, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Mark, RunReview } from "../../api/bindings";
import { pathName } from "../../viewer/paths";
import { toggleDecisive, toggleWrongScore, unmarkAbsent, unmarkReviewed } from "./judging";

interface Props {
  review: RunReview;
  /** Who has labelled the run. Their review found something. */
  labellers: string[];
  onOpen: (path: string) => void;
}

/** What people have said of the run, short of a label. */
export function MarkList({ review, labellers, onOpen }: Props): ReactNode {
  const item = ({ run, author, remark }: Mark, index: number): ReactNode => {
    const line = (icon: ReactNode, text: ReactNode, takeBack: () => void): ReactNode => (
      <li key={index} className="row small">
        {icon}
        <span className="grow wrap">
          {text} <span className="muted">· {author}</span>
        </span>
        {author === review.author && (
          <button className="icon-button" title="Take the mark back" onClick={takeBack}>
            <X />
          </button>
        )}
      </li>
    );
    if (remark.kind === "decisive_step") {
      const link = (
        <button className="link" onClick={() => onOpen(remark.step)}>
          {pathName(remark.step)}
        </button>
      );
      return line(
        <Pin />,
        <>
          Decided at {link}
          {remark.tested && ", as forks show"}
        </>,
        () => toggleDecisive(run, remark.step),
      );
    }
    if (remark.kind === "score_is_wrong")
      return line(<Scale />, "The score is wrong", () => toggleWrongScore(run));
    if (remark.kind === "absent" && remark.origin !== "field")
      return line(<CircleMinus />, `Not ${remark.code}`, () => unmarkAbsent(run, remark));
    const isRepeat = review.marks
      .slice(0, index)
      .some((it) => it.author === author && it.remark.kind === "reviewed");
    if (remark.kind === "reviewed" && !isRepeat && !labellers.includes(author))
      return line(<CircleCheck />, "Nothing found", () => unmarkReviewed(run));
    return null;
  };
  const items = review.marks.map(item).filter(Boolean);
  return (
    items.length > 0 && (
      <ul className="marks" aria-label="Marks">
        {items}
      </ul>
    )
  );
}
