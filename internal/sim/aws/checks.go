package aws

import (
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// DescribeKey checks the public half of a key pair, and returns the attributes that follow from it.
func DescribeKey(public string) (Attrs, error) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(public))
	if err != nil || key.Type() != ssh.KeyAlgoRSA && key.Type() != ssh.KeyAlgoED25519 {
		return nil, Refuse("InvalidKey.Format", "Key is not in valid OpenSSH public key format. EC2 takes the content of an RSA or ED25519 .pub file.")
	}
	fingerprint := ssh.FingerprintLegacyMD5(key)
	if key.Type() == ssh.KeyAlgoED25519 {
		fingerprint = strings.TrimPrefix(ssh.FingerprintSHA256(key), "SHA256:") + "="
	}
	return Attrs{"public_key": strings.TrimSpace(public), "key_type": strings.TrimPrefix(key.Type(), "ssh-"), "fingerprint": fingerprint}, nil
}

// CheckTarget refuses an instance that cannot join a target group.
func (c *Cloud) CheckTarget(group *Object, id string) error {
	if group.Attrs.String("target_type") != "instance" {
		return nil
	}
	instance := c.Lookup("aws_instance", group.Region, id)
	if instance == nil || instance.Attrs.String("instance_state") != Running {
		return Refuse("InvalidTarget", "The following targets are not in a running state and cannot be registered: '%s'", id)
	}
	if vpc := group.Attrs.String("vpc_id"); c.VPCOf(instance).ID != vpc {
		return Refuse("InvalidTarget", "The following targets are not in the target group VPC '%s': '%s'", vpc, id)
	}
	return nil
}

// SettleCapacity checks an Auto Scaling group's sizes. A desired capacity that was not asked for
// moves to stay between the other two.
func SettleCapacity(group Attrs, asked bool) error {
	low := group.Int("min_size")
	high := group.Int("max_size")
	desired := group.Int("desired_capacity")
	if !asked {
		desired = min(max(desired, low), high)
	}
	if low < 0 || desired < low || desired > high {
		return Refuse("ValidationError", "Desired capacity:%d must be between the specified min size:%d and max size:%d", desired, low, high)
	}
	group.Set("desired_capacity", desired)
	return nil
}

// CheckParameter refuses an SSM parameter whose name, type or value is not allowed.
func CheckParameter(parameter Attrs) error {
	name := parameter.String("name")
	switch {
	case parameter.String("value") == "":
		return Refuse("ValidationException", "A parameter's value must not be empty.")
	case strings.Contains(name, "/") && !strings.HasPrefix(name, "/"):
		return Refuse("ValidationException", "Parameter name must be a fully qualified name: begin it with a /.")
	case !slices.Contains([]string{"String", "StringList", "SecureString"}, parameter.String("type")):
		return Refuse("ValidationException", "A parameter needs a type: String, StringList or SecureString.")
	}
	return nil
}
