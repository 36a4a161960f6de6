package sim

import "math/rand/v2"

// Rand returns a generator that differs from every earlier one in this lab, and is the same in
// every lab that was asked as often.
func (s *Sim) Rand() *rand.Rand {
	s.state.Draws++
	var seed [32]byte
	for i := range 8 {
		seed[i] = byte(s.state.Draws >> (8 * i))
	}
	return rand.New(rand.NewChaCha8(seed))
}

// Text draws length characters from alphabet.
func (s *Sim) Text(alphabet string, length int) string {
	random := s.Rand()
	letters := []rune(alphabet)
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

// Hex draws hexadecimal digits, as in the tail of an AWS id.
func (s *Sim) Hex(length int) string { return s.Text("0123456789abcdef", length) }

// UUID draws an id in the 8-4-4-4-12 form.
func (s *Sim) UUID() string {
	h := s.Hex(32)
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}
