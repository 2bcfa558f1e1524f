//go:build !linux

package main

import "log"

func main() { log.Fatal("speed: it compares trustwatch with inotifywait, and so needs Linux") }
