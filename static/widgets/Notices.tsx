import { heldByCompiling, serverState } from "../api/client";
import { type Notice, notice } from "../state/notices";
import { t } from "../text/catalogue";
import { IconButton } from "./icons";

/** An `older` one is left out. */
export function Notices({ older }: { older?: Notice | null }) {
  const [shown, server] = [
    notice.value === older ? null : notice.value,
    heldByCompiling.value ? "compiling" : serverState.value,
  ];
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <div class="notices" role="status">
      {(server === "compiling" || server === "away") && (
        <p class={`notice busy ${server}`}>{t(`server.${server}`)}</p>
      )}
      {shown && (
        <p class={shown.isError ? "notice error" : "notice"}>
          <span>{shown.text}</span>
          <IconButton icon="close" label={t("dialog.dismiss")} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
