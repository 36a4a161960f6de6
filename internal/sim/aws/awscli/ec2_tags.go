package awscli

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var tagOperations = operations{
	"ec2 create-tags": changeTags(createTag),
	"ec2 delete-tags": changeTags(deleteTag),
}

func changeTags(change func(tags, tag aws.Attrs)) Operation {
	return Operation{
		Options: []Option{Multiple("resources").Required(), Multiple("tags").Required()},
		Run: func(c *Call) (any, error) {
			given, err := c.Structures("tags")
			if err != nil {
				return nil, err
			}
			for _, id := range c.Values("resources") {
				if prefix, _, _ := strings.Cut(id, "-"); prefix == "ami" {
					return nil, notSimulated("changing the tags of an image")
				}
				subject, err := c.FindOr(c.Cloud.TypeOfID(id), id, "InvalidID")
				if err != nil {
					return nil, err
				}
				tags := subject.Attrs.Map("tags_all").With(nil)
				for _, tag := range given {
					change(tags, tag)
				}
				if err := c.Cloud.Update(subject, aws.Attrs{"tags": tags, "tags_all": tags}); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}

func createTag(tags, tag aws.Attrs) { tags[tag.String("Key")] = tag.String("Value") }

// deleteTag takes a tag away, unless the call names a value that it does not have.
func deleteTag(tags, tag aws.Attrs) {
	if !tag.Has("Value") || tags[tag.String("Key")] == tag.String("Value") {
		delete(tags, tag.String("Key"))
	}
}

func specifiedTags(c *Call, resourceType string) (aws.Attrs, error) {
	specifications, err := c.Structures("tag-specifications")
	tags := aws.Attrs{}
	for _, specification := range specifications {
		if specification.String("ResourceType") == resourceType {
			tags.Merge(tagMap(specification.Blocks("Tags")))
		}
	}
	return tags, err
}

func tagMap(list []aws.Attrs) aws.Attrs {
	tags := aws.Attrs{}
	for _, tag := range list {
		tags[tag.String("Key")] = tag.String("Value")
	}
	return tags
}
