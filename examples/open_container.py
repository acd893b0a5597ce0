#!/usr/bin/env python3
"""Opens a .sieve container without Sieve: open_container.py FILE KEY OUT

It needs the age tool, and `pip install 'cryptography>=50' pynacl`.
"""
import itertools
import os
import subprocess
import sys
import tempfile

from cryptography.cobblestone import Cobblestone256Decryptor
from cryptography.hazmat.primitives import constant_time, hashes
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from nacl.secret import SecretBox

CONTEXT = b"sieve/1"
SEALED_CHUNK_BYTES = 16 * 1024 + 16


def open_aes(key, source, out):
    decryptor = Cobblestone256Decryptor(key, CONTEXT)
    while block := source.read(1 << 20):
        out.write(decryptor.update(block))
    out.write(decryptor.finalize())


def open_xsalsa(key, source, out):
    info = b"sieve/chunked-encryption@v1+XSalsa20-Poly1305\0" + source.read(24) + CONTEXT
    derived = HKDFExpand(hashes.SHA512(), 32 + 24 + 32, info).derive(key)
    if not constant_time.bytes_eq(derived[56:], source.read(32)):
        sys.exit("the header was altered")
    box = SecretBox(derived[:32])
    base_nonce = int.from_bytes(derived[32:56], "big")
    for index in itertools.count():
        chunk = source.read(SEALED_CHUNK_BYTES)
        out.write(box.decrypt(chunk, (base_nonce ^ index).to_bytes(24, "big")))
        if len(chunk) < SEALED_CHUNK_BYTES:
            return


def main(path, identity, output):
    with open(path, "rb") as source:
        if source.read(8) != CONTEXT + b"\n":
            sys.exit(f"{path} is not a Sieve container; for an age file, use age -d")
        age_file = source.read(int.from_bytes(source.read(4), "big"))
        secret = subprocess.run(["age", "-d", "-i", identity], input=age_file, stdout=subprocess.PIPE, check=True).stdout
        # The output gets its name only when the last chunk has proved authentic.
        with tempfile.NamedTemporaryFile(dir=os.path.dirname(output) or ".") as out:
            {1: open_aes, 2: open_xsalsa}[secret[0]](secret[1:], source, out)
            out.flush()
            os.link(out.name, output)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
