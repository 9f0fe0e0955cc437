import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Activation } from "../api/types";
import { GLYPHS } from "../canvas/glyphs";
import { isStepped } from "../editing/activations";
import { asMadaline } from "../editing/forms";
import { spellOut } from "../state/opening";
import { BLANK } from "../state/work";
import { t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { Dialog } from "../widgets/containers";
import { Captioned, Choice } from "../widgets/fields";
import { Builder } from "./Builder";
import { SystemBuilder } from "./SystemBuilder";

const FORMS = {
  feed_forward: { rule: null },
  elman: { rule: { kind: "bptt" }, recurrence: "elman" },
  jordan: { rule: { kind: "bptt" }, recurrence: "jordan" },
  madaline: { rule: { kind: "madaline" }, activation: { kind: "sign" } },
  rbf: {
    rule: { kind: "rbf" },
    combines: "distance",
    activation: { kind: "gaussian" },
    output_activation: { kind: "linear" },
  },
} as const;

function Layers() {
  const [kind, setKind] = useState<Activation["kind"]>("sign");
  const [form, setForm] = useState<keyof typeof FORMS>("feed_forward");
  const kinds = (Object.keys(GLYPHS) as Activation["kind"][]).filter((each) => each !== "softmax");
  async function build(fields: FormData) {
    const typed = String(fields.get("shape")).trim();
    const shape = typed.split(/[\s\-–—,;x×>→]+/i).map(Number);
    if (shape.length < 2 || !shape.every((size) => Number.isInteger(size) && size > 0))
      return t("new.bad_shape", { text: typed });
    if (form === "madaline" && (shape.length !== 3 || shape[2] !== 1))
      return sayProblem({ code: "madaline_shape", params: {} });
    const { rule, ...options } = FORMS[form];
    const body = { shape, activation: { kind } as Activation, start: { decimals: 1 }, seed: 1, ...options };
    const built = await spellOut(await call(() => api.POST("/api/v1/build/layers", { body })));
    const network = form === "madaline" ? asMadaline(built.network) : built.network;
    return { ...built, network, title: shape.join("-"), rule };
  }
  return (
    <Builder
      title={t("new.layers")}
      about={t("new.layers_about")}
      action={t("new.build_layers")}
      build={build}
    >
      <Captioned caption={t("new.shape")}>
        <input name="shape" type="text" defaultValue="2-3-1" autocomplete="off" class="short" />
      </Captioned>
      <Choice
        label={t("new.form")}
        value={form}
        options={(Object.keys(FORMS) as (keyof typeof FORMS)[]).map(
          (each) => [each, t(`new.form.${each}`)] as const,
        )}
        onChoose={(chosen) => {
          setForm(chosen);
          if (FORMS[chosen].rule && isStepped(kind)) setKind("tanh");
        }}
      />
      {!("activation" in FORMS[form]) && (
        <Choice
          label={t("neuron.activation")}
          value={kind}
          options={kinds.map((each) => [each, t(`activation.${each}`)] as const)}
          onChoose={setKind}
        />
      )}
    </Builder>
  );
}

function Gate() {
  const [coding, setCoding] = useState<"bipolar" | "binary">("bipolar");
  async function build(form: FormData) {
    const body = { m: Number(form.get("m")), n: Number(form.get("n")), coding };
    return {
      ...(await call(() => api.POST("/api/v1/build/m-of-n", { body }))),
      title: t("new.gate_title", body),
    };
  }
  return (
    <Builder title={t("new.gate")} about={t("new.gate_about")} action={t("new.build_gate")} build={build}>
      {Object.entries({ m: 2, n: 3 }).map(([name, usual]) => (
        <Captioned key={name} caption={name}>
          <input name={name} class="number" type="number" defaultValue={usual} />
        </Captioned>
      ))}
      <Choice
        label={t("truth.inputs")}
        value={coding}
        options={(["bipolar", "binary"] as const).map((each) => [each, t(`truth.${each}`)] as const)}
        onChoose={setCoding}
      />
    </Builder>
  );
}

export function NewNetwork() {
  return (
    <Dialog title={t("new.title")}>
      <Builder
        title={t("new.blank")}
        about={t("new.blank_about")}
        action={t("new.build_blank")}
        build={async () => BLANK}
      />
      <Layers />
      <Gate />
      <SystemBuilder />
    </Dialog>
  );
}
