- id: labelwright-check
  name: labelwright check
  description: Checks tag files and templates.
  entry: labelwright check
  language: node
  files: \.(gector|lwprompt)$
  require_serial: true
