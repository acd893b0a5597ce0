# Letters and reports, as text, docx or PDF.
prose: true
detect: all
keywords:
  - file: code-names.txt
    scope: paragraph
  - words: [strictly confidential]
    scope: document
patterns: ['MRN-\d{7}']
