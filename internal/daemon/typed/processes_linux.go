package typed

import (
	"os"
	"strconv"
	"strings"
)

func childrenOf(parent int) (children []process) {
	tasks := "/proc/" + strconv.Itoa(parent) + "/task/"
	for _, task := range list(tasks) {
		pids, _ := os.ReadFile(tasks + task + "/children")
		for pid := range strings.FieldsSeq(string(pids)) {
			if child, alive := processOf(pid); alive {
				children = append(children, child)
			}
		}
	}
	return children
}

func processOf(pid string) (p process, alive bool) {
	const state, group, terminalsGroup = 0, 2, 5 // the fields after the name
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	number, err := strconv.Atoi(pid)
	if err != nil || len(fields) <= terminalsGroup || fields[state] == "Z" {
		return process{}, false
	}
	return process{pid: number, stopped: fields[state] == "T", foreground: fields[group] == fields[terminalsGroup]}, true
}
