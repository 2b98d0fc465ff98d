# N, or nothing for the question as posed
one of
  n
  ""
---
0 <= n <= 10^18
