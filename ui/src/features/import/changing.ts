import { useMutation } from "@tanstack/react-query";
import { report } from "../../api/errors";
import { sync } from "../../api/events";

/** Changes in how files are read are made one after another. Each is pending until the screen shows its result. */
export const useChange = <T>(change: (value: T) => Promise<unknown>) =>
  useMutation({
    mutationKey: ["reading"],
    mutationFn: change,
    onError: report,
    onSettled: sync,
    scope: { id: "reading" },
  });
