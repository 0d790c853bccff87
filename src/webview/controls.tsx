import type { ComponentChildren, JSX } from "preact";
import type { Severity } from "../core/problems";

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  disabled?: boolean;
  isPressed?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, disabled, isPressed, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      class="quiet"
      title={label}
      aria-label={label}
      aria-pressed={isPressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Messages put names between backticks. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Notice({
  severity,
  text,
  children,
}: {
  severity: Severity;
  text: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`notice ${severity}`} role={severity === "error" ? "alert" : "note"}>
      <Icon name={severity} />
      <div>
        <Message text={text} />
        {children && <div class="actions">{children}</div>}
      </div>
    </div>
  );
}
