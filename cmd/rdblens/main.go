// Rdblens says what is filling a Redis or Valkey server, from a dump of it.
package main

import "os"

func main() { os.Exit(run(os.Args)) }
