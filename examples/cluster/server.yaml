# The same on every server behind haproxy.cfg, with server.p12, revoked.crl and recipients.txt beside it.
# See docs/stores.md.
#
#   sieve serve 'mongodb://sieve@db1,db2,db3/archive?replicaSet=rs0&tls=true' --config server.yaml \
#       --advertise archive.example.org:7484

serve:
  encrypt-to: recipients.txt
  keys: server.p12      # for the name that clients dial, which is HAProxy's
  per-client: true
  allow-get: true
  audit-log: audit.jsonl
  grace: 30s            # a file that is broken off starts again from its first byte
