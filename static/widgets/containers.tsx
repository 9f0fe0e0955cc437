import type { Signal } from "@preact/signals";
import type { ComponentChildren, ComponentType, RefObject } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { notice } from "../state/notices";
import { isPresenting, openDialog } from "../state/view";
import { lookUp, t } from "../text/catalogue";
import { IconButton } from "./icons";
import { Notices } from "./Notices";

interface MenuProps {
  label: string;
  /** Shown on the button in place of the label. */
  face?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

/** A button with a panel under it. The panel closes on Escape, outside it, or on a `.closes` button. */
export function Menu({ label, face, children, class: extra = "" }: MenuProps) {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const menu = holder.current;
    if (!isOpen || !menu) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const closeIfOutside = (event: Event) => {
      if (menu.contains(event.target as Node)) return;
      // Leaving a field is what commits it, so leave it before it goes.
      if (menu.contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
      setOpen(false);
    };
    const close = () => {
      setOpen(false);
      menu.querySelector("button")?.focus();
    };
    document.addEventListener("pointerdown", closeIfOutside, options);
    document.addEventListener("focusin", closeIfOutside, options);
    menu.addEventListener(
      "click",
      (event) => (event.target as Element).closest(".closes") && close(),
      options,
    );
    menu.addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        close();
      },
      options,
    );
    return () => listening.abort();
  }, [isOpen]);
  return (
    <div ref={holder} class={`menu ${extra}`}>
      <button
        type="button"
        aria-expanded={isOpen}
        aria-label={face ? label : undefined}
        title={face ? label : undefined}
        onClick={() => setOpen(!isOpen)}
      >
        {face ?? label}
      </button>
      {isOpen && <div class="menu-panel">{children}</div>}
    </div>
  );
}

export function MenuItem({
  label,
  onClick,
  disabled,
}: {
  label: string;
  onClick: () => unknown;
  disabled?: boolean;
}) {
  return (
    <button type="button" class="item closes" disabled={disabled} onClick={() => onClick()}>
      {label}
    </button>
  );
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  openDialog.value = null;
}

export function Dialog({
  title,
  wide,
  children,
}: {
  title: string;
  wide?: boolean;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  // What went wrong before would read as this dialog's own error.
  const [older] = useState(notice.peek());
  useEffect(() => dialog.current?.showModal(), []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes it already; the click is on the backdrop
    <dialog
      ref={dialog}
      class={wide ? "wide" : ""}
      aria-label={title}
      onCancel={closeDialog}
      onClick={(event) => event.target === dialog.current && closeDialog()}
    >
      <div class="dialog-head">
        <h2>{title}</h2>
        <IconButton icon="close" label={t("dialog.close")} onClick={closeDialog} />
      </div>
      <div class="dialog-body">{children}</div>
      <Notices older={older} />
    </dialog>
  );
}

interface TabsProps<Name extends string> {
  label: string;
  open: Signal<Name>;
  panels: Record<Name, ComponentType>;
  class: string;
}

export function Tabs<Name extends string>({ label, open, panels, class: extra }: TabsProps<Name>) {
  const id = useId();
  const names = Object.keys(panels) as Name[];
  const Panel: ComponentType = panels[open.value];
  function onKeyDown(event: KeyboardEvent): void {
    const stride = { ArrowRight: 1, ArrowLeft: names.length - 1 }[event.key];
    if (!stride || isPresenting.peek()) return;
    open.value = names[(names.indexOf(open.value) + stride) % names.length] as Name;
    document.getElementById(`${id}-${open.value}`)?.focus();
  }
  return (
    <section class={`tabs ${extra}`} aria-label={label}>
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${name}`}
            aria-selected={name === open.value}
            tabIndex={name === open.value || isPresenting.value ? 0 : -1}
            onClick={() => {
              open.value = name;
            }}
          >
            {lookUp(`tab.${name}`)}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`${id}-${open.value}`}>
        <Panel />
      </div>
    </section>
  );
}

/** scrollIntoView would move the whole page on a phone. */
function scrollToCurrent(box: HTMLElement): void {
  const item = box.querySelector("[aria-current=true]");
  if (!item) return;
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const head = item.closest("table")?.tHead?.offsetHeight ?? 0;
  const ahead = item.tagName === "TR" ? inner.height : 0;
  const [above, below] = [outer.top + head - inner.top, inner.bottom + ahead - outer.bottom];
  if (above > 0) box.scrollTop -= above;
  else if (below > 0) box.scrollTop += Math.min(below, -above);
}

/** A region that scrolls by keyboard too, and keeps its current item (`aria-current`) in sight. */
export function Scrolls({
  label,
  follows,
  children,
}: {
  label: string;
  follows?: unknown;
  children: ComponentChildren;
}) {
  const region = useRef<HTMLElement>(null);
  useEffect(() => {
    const box = region.current;
    if (!box) return;
    // It reports once at the start too, when the layout is there to be read at no cost.
    const sizes = new ResizeObserver(() => scrollToCurrent(box));
    sizes.observe(box);
    return () => sizes.disconnect();
  }, [follows]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard cannot scroll it otherwise
    <section ref={region} class="scrolls" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

interface FileInputProps {
  picker: RefObject<HTMLInputElement | null>;
  accept: string;
  onPick: (file: File) => void;
}

/** Unseen: a button of the page's own clicks it through `picker`. */
export function FileInput({ picker, accept, onPick }: FileInputProps) {
  return (
    <input
      ref={picker}
      type="file"
      accept={accept}
      hidden
      onChange={({ currentTarget: input }) => {
        if (input.files?.[0]) onPick(input.files[0]);
        input.value = "";
      }}
    />
  );
}

export const Remark = ({ children }: { children: ComponentChildren }) => <p class="remark">{children}</p>;
