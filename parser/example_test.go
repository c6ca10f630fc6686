package parser_test

import (
	"fmt"
	"log"
	"os"

	"github.com/rdblens/rdblens/parser"
)

func Example() {
	file, err := os.Open("../fixtures/dumps/redis-7.2.11/no-checksum.rdb")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	r, err := parser.NewReader(file)
	if err != nil {
		log.Fatal(err)
	}
	for entry, err := range r.Entries() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s in %s, %d bytes\n", entry.Key, entry.Type, entry.Encoding, entry.Size)
	}
	// Unordered output:
	// hash: hash in listpack, 72 bytes
	// list: list in listpack, 64 bytes
	// set: set in intset, 64 bytes
	// stream: stream in stream, 672 bytes
	// string: string in raw, 176 bytes
	// zset: sortedset in listpack, 64 bytes
}
