# Copy this to /etc/sieve/server.yaml. A setting is a flag of sieve serve without its dashes.
# Relative paths start in this file's folder, and revoked.crl there is followed.
serve:
  keys: server.p12
  per-client: true              # each client writes below a folder of its own name
  on-exists: version            # nothing is ever overwritten
  audit-log: /var/log/sieve/audit.jsonl
  # allow-get: true             # let clients list and restore their files
  # require-secure: true        # refuse clients that would send anything clear
  # encrypt-to: [age1...]       # keep files encrypted, for a key that is not on this machine
  # metrics: 127.0.0.1:9483
