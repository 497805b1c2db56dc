import { useQuery } from "@tanstack/react-query";
import { Lock, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { read } from "../../api/queries";

/** In the top bar, while edits cannot be made or are not being backed up. */
export function StudyState(): ReactNode {
  const { data: status } = useQuery(read("status"));
  if (status?.is_read_only)
    return (
      <span className="tag" title="You can read, export and pack this study. To change it, copy its folder.">
        <Lock /> Read-only
      </span>
    );
  if (!status?.backup_failure) return null;
  return (
    <span className="tag caution" role="status" title={status.backup_failure}>
      <TriangleAlert /> Backups are failing
    </span>
  );
}
