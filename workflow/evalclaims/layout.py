"""Where the workflow's files are, in a checkout or a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# An editable install also holds a frozen copy of the workflow, so the checkout's comes first.
ROOT = PACKAGE.parents[1] if (PACKAGE.parent / "rules").is_dir() else PACKAGE / "_workflow"
DEFAULTS = ROOT / "config" / "config.yaml"
# `evalclaims audit` leaves this file in the folders that it creates.
AUDIT_MARK = ".evalclaims-audit"
