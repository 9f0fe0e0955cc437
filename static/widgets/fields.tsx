/** Form fields. A typed value takes effect on Enter or on leaving the field, and Escape takes it back. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { notice, notify } from "../state/notices";
import { pause } from "../state/player";
import { numberStyle } from "../state/preferences";
import { n, t } from "../text/catalogue";
import { editableNumber, readCount, readNumber } from "../text/numbers";

interface FieldProps {
  label: string;
  placeholder?: string;
  maxLength?: number;
  class?: string;
  onDone?: () => void;
}

interface TextProps extends FieldProps {
  value: string;
  /** What the field holds while it is typed in, if that differs. */
  editable?: string;
  /** Returns a complaint if the text is refused. */
  onCommit: (text: string) => unknown;
}

export function TextField({ label, value, editable = value, onCommit, onDone, ...attributes }: TextProps) {
  const field = useRef<HTMLInputElement>(null);
  /** The text that typing began from, while the field has the focus. */
  const original = useRef<string | null>(null);
  const show = (input: HTMLInputElement) => {
    const isFocused = original.current !== null;
    input.value = isFocused ? editable : value;
    input.ariaInvalid = null;
    input.dataset.settled = input.value;
    if (isFocused) original.current = editable;
  };
  useLayoutEffect(() => {
    const input = field.current as HTMLInputElement;
    if (original.current === null || input.value === original.current) show(input);
  });

  function commit(input: HTMLInputElement): boolean {
    if (original.current === null || input.value === original.current) return true;
    const before = original.current;
    original.current = input.dataset.settled = input.value;
    const complaint = onCommit(input.value);
    if (typeof complaint !== "string") return true;
    original.current = input.dataset.settled = before;
    input.ariaInvalid = "true";
    notify(complaint);
    return false;
  }

  return (
    <input
      {...attributes}
      ref={field}
      type="text"
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      enterkeyhint="done"
      onFocus={({ currentTarget: input }) => {
        // The value must not move on while it is typed over.
        pause();
        original.current = editable;
        show(input);
        input.select();
      }}
      onBlur={({ currentTarget: input }) => {
        commit(input);
        original.current = null;
        show(input);
        onDone?.();
      }}
      onKeyDown={(event) => {
        const input = event.currentTarget;
        if (event.key === "Escape") show(input);
        else if (event.key !== "Enter" || !commit(input)) return;
        input.ariaInvalid = null;
        input.select();
        if (onDone) event.preventDefault();
        onDone?.();
      }}
    />
  );
}

interface NumberProps extends FieldProps {
  value: number | null | undefined;
  onCommit: (value: number) => void;
  /** Makes an empty field a choice. */
  onClear?: () => void;
  whole?: boolean;
  least?: number;
  most?: number;
  above?: number;
  below?: number;
}

export function NumberField({
  value,
  onCommit,
  onClear,
  whole,
  least,
  most,
  above,
  below,
  ...field
}: NumberProps) {
  function commit(text: string): string | undefined {
    if (onClear && !text.trim()) return void onClear();
    const number = whole ? readCount(text) : readNumber(text);
    if (number === null) return t(whole ? "number.not_whole" : "number.unreadable", { text });
    const name = field.label;
    if (least !== undefined && number < least) return t("number.too_small", { name, limit: n(least) });
    if (most !== undefined && number > most) return t("number.too_large", { name, limit: n(most) });
    if (above !== undefined && number <= above) return t("number.not_above", { name, limit: n(above) });
    if (below !== undefined && number >= below) return t("number.not_below", { name, limit: n(below) });
    if (number !== value) onCommit(number);
    return undefined;
  }
  const isSet = typeof value === "number";
  const editable = isSet ? (whole ? String(value) : editableNumber(value, numberStyle.value.mark)) : "";
  return (
    <TextField
      {...field}
      class={`number ${field.class ?? ""}`}
      value={isSet && !whole ? n(value) : editable}
      editable={editable}
      onCommit={commit}
    />
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  /** Each with its text and, in a long list, the heading that it stands under. */
  options: readonly (readonly [Value, string, string?])[];
  onChoose: (value: Value) => void;
}

export function Choice<Value>({ label, value, options, onChoose }: ChoiceProps<Value>) {
  return (
    <select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => {
        const [chosen] = options[Number(event.currentTarget.value)] ?? [value];
        // If the choice changes nothing, no render would put the old one back.
        event.currentTarget.value = String(options.findIndex(([option]) => option === value));
        onChoose(chosen);
      }}
    >
      {[...Map.groupBy(options.entries(), ([, [, , group]]) => group)].map(([group, members]) => {
        const listed = members.map(([index, [, text]]) => (
          <option key={index} value={index}>
            {text}
          </option>
        ));
        return group ? (
          <optgroup key={group} label={group}>
            {listed}
          </optgroup>
        ) : (
          listed
        );
      })}
    </select>
  );
}

export function Segments<Value>({ label, value, options, onChoose }: ChoiceProps<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChoose(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Check({
  label,
  checked,
  onToggle,
}: {
  label: string;
  checked: boolean;
  onToggle: (on: boolean) => void;
}) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onToggle(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** A field with its caption in sight. */
export function Captioned({
  caption,
  children,
}: {
  caption: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="captioned">
      <span>{caption}</span>
      {children}
    </label>
  );
}

/** What was wrong with the last try no longer holds. */
export const submitted = (act: (field: (name: string) => string) => unknown) => (event: Event) => {
  event.preventDefault();
  notice.value = null;
  act(fieldsOf(event));
};

export function fieldsOf(event: Event): (name: string) => string {
  const form = new FormData(event.currentTarget as HTMLFormElement);
  return (name) => String(form.get(name) ?? "");
}
