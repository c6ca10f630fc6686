package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDialectsInEveryOutput(t *testing.T) {
	const (
		end      = "\xFF\x00\x00\x00\x00\x00\x00\x00\x00"
		template = "REDIS0015\xF2\x00\x01\x03age\x20\x01k\x00\xC0\x2A" + end
		pathHash = "VALKEY081\x17\x01k\x02\x01a\x01\x01f\x01v\x03a/b\x02\x01g\x01w\x01h\x01x" + end
		cron     = "REDIS0009\x40\x01k\x02go\x05\x00\x00\x00\x00\x00\x00\x00\x09\x00\x00\x00\x00\x00\x00\x00\x00\x01\x01a" + end
		keyDBSet = "REDIS0009\x02\x01k\x01\x01a\xFA\x13keydb-subexpire-key\x01a\xFA\x14keydb-subexpire-when\x045000" + end
		ttlSet   = "REDIS0009\xFA\x06df-ver\x09df-v1.4.0\x20\x01k\x01\x01a\xC0\x05" + end
		leftOut  = "left out the expiries that KeyDB or Dragonfly gave members (1)"
	)
	for _, c := range []struct{ dump, command, want string }{
		{template, "keys --columns type,encoding,num_elements -", "hash,template-array,1\n"},
		{template, "-c json -", `"k":{"age":"42"}`},
		{template, "-c protocol -", "HSET\r\n$1\r\nk\r\n$3\r\nage\r\n$2\r\n42\r\n"},
		{pathHash, "keys -t pathhash --columns type,encoding,num_elements -", "pathhash,pathhash,2\n"},
		{pathHash, "summary -", "pathhash"},
		{pathHash, "inspect --values - k", "g=w h=x"},
		{pathHash, "-c json -", `"k":{"a":["f","v"],"a/b":["g","w","h","x"]}`},
		{pathHash, "-c diff -", "db=0 k . a/b -> g w h x\r\n"},
		{pathHash, "-c protocol -", "RESTORE"},
		{cron, "summary -", "cron"},
		{cron, "-c json -", `"k":{"script":"go","start_ms":"5","interval_ms":"9","arg1":"a"}`},
		{cron, "-c protocol -", "RESTORE"},
		{keyDBSet, "-c protocol -", leftOut},
		{ttlSet, "-c protocol -", leftOut},
	} {
		command := exec.Command("rdblens", strings.Fields(c.command)...)
		command.Stdin = strings.NewReader(c.dump)
		got, err := command.CombinedOutput()
		if err != nil || !strings.Contains(string(got), c.want) || strings.Contains(string(got), "HPEXPIREAT") {
			t.Errorf("%s of %q: got %q and %v, want %q in it", c.command, c.dump, got, err, c.want)
		}
	}
}
