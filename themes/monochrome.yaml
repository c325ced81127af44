# No colour, not even the compiler's. NO_COLOR selects it.
colour: false
roles:
  faint: default
  title: bold
  border: default
  brand: bold
  active-tab: bold reverse
  key: bold
  running: default
  succeeded: default
  failed: bold
  warning: underline
  notice: bold
  match: bold underline
