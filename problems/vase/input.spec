digits
---
digits = /[0-3]*/
