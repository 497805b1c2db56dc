import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import type { Agreement } from "../../api/bindings";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { mergeFile, saveExport } from "../export/files";
import { agreementRoute, reviewRoute } from "../routes";
import { Coefficients } from "./Coefficients";
import { Disputes } from "./Disputes";

const names = new Intl.ListFormat("en-GB");

export function AgreementScreen(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const user = useQuery(read("status")).data?.author ?? "";
  const { data: codebook } = useQuery(read("fullCodebook"));
  const { data: agreement, error } = useQuery({
    ...read("agreement", query, []),
    placeholderData: keepPreviousData,
  });
  const send = (): Promise<unknown> =>
    saveExport(`labels-${user}`, {
      format: "exchange",
      content: "labels",
      query,
      author: user,
      examples: null,
    }).catch(report);
  const merge = (): Promise<void> => mergeFile("Merge a colleague’s labels");
  useActions([
    { title: "Send my labels: save them as a file…", keys: ["S"], run: send },
    { title: "Merge a colleague’s labels…", keys: ["M"], run: merge },
    query !== "" && { title: "Clear the search", keys: ["Esc"], run: () => navigate(agreementRoute()) },
  ]);

  if (error) return <Failure title="Agreement could not be measured" error={error} />;
  if (!agreement || !codebook) return <Loading />;
  const exchange = (
    <div className="row">
      <button className="button" title={`Save the labels by ${user}, with the codebook`} onClick={send}>
        Send my labels… <kbd>S</kbd>
      </button>
      <button className="button" onClick={merge}>
        Merge a colleague’s… <kbd>M</kbd>
      </button>
    </div>
  );
  if (agreement.shared_runs === 0) {
    return (
      <Notice title={`No run ${query && "that matches "}has been reviewed by two people`}>
        <p>
          {whoHasReviewed(agreement)}{" "}
          <Link className="link" to={reviewRoute(query)}>
            Review
          </Link>{" "}
          the same runs as a colleague, then swap files. Merging a file twice adds nothing. You label as{" "}
          <b>{user}</b>, and your colleague needs a different name.
        </p>
        {exchange}
      </Notice>
    );
  }
  return (
    <div className="screen">
      <div className="row codebook-bar">
        <p className="clip grow">
          <b>
            {counted(agreement.shared_runs, "run")} reviewed by{" "}
            {agreement.authors.length > 2 ? "two or more" : "both"}
          </b>{" "}
          <span className="muted">{names.format(agreement.authors)}</span>
        </p>
        {exchange}
      </div>
      <div className="agreement">
        <Coefficients agreement={agreement} codes={codebook.codes} />
        <Disputes agreement={agreement} codes={codebook.codes} query={query} />
      </div>
    </div>
  );
}

function whoHasReviewed({ authors }: Agreement): string {
  if (authors.length === 0) return "";
  return authors.length === 1
    ? `Only ${authors[0]} has reviewed any.`
    : `${names.format(authors)} have reviewed different runs.`;
}
