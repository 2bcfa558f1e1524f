// Package gate_test runs the real gate, as root, on folders that each test makes.
//
// TRUSTWATCH_TEST_GATE_RUNS=10000 makes the race as long as the published one.
package gate_test
