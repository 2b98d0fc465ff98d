secret
n
repeat n
  guess
---
secret, guess = /[BGOPRY]{4}/
1 <= n
