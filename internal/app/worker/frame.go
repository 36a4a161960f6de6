package worker

import (
	"bufio"
	"fmt"
	"io"
)

// A frame is a word, a length and that many bytes. The word is a job's name or one of these.
const (
	replyDone   = "done"
	replyFailed = "failed"
	// replyProblem is a failure that keeps its place in the course's files.
	replyProblem = "problem"
)

func writeFrame(to io.Writer, word string, payload []byte) error {
	_, err := to.Write(append(fmt.Appendln(nil, word, len(payload)), payload...))
	return err
}

func readFrame(from *bufio.Reader) (word string, payload []byte, err error) {
	var length uint32
	if _, err := fmt.Fscanln(from, &word, &length); err != nil {
		return "", nil, err
	}
	payload = make([]byte, length)
	_, err = io.ReadFull(from, payload)
	return word, payload, err
}
