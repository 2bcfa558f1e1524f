// Package model is the vocabulary that the other packages share: what a file
// makes a host do, what waits for a decision, and what the ledger says.
//
// It does no I/O. Its JSON is the public one, which --json prints and the socket
// carries. The database has records of its own, so that neither binds the other.
package model
