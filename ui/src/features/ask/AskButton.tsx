import { MessageCircleQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { useActions } from "../../kit/actions";

/** `about` finishes the sentence "Ask about …". */
export function AskButton({ to, about }: { to: string; about: string }): ReactNode {
  const navigate = useNavigate();
  const title = `Ask about ${about}`;
  useActions([{ title: `${title}…`, keys: ["Shift Q"], run: () => navigate(to) }]);
  return (
    <Link className="icon-button" to={to} aria-label={title} title={`${title} (Shift Q)`}>
      <MessageCircleQuestionMark />
    </Link>
  );
}
