package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is a SHA-256 in hex.
type Digest string

// DigestOf returns the Digest of data.
func DigestOf(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// Short is the prefix that messages print.
func (d Digest) Short() string { return string(d[:min(len(d), 12)]) }
