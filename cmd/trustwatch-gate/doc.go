// Command trustwatch-gate is the opt-in root helper for Linux. It makes an open
// of a handoff file wait until the user's daemon has judged the content.
package main
