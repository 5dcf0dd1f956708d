package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	// refreshTimeout leaves a credential_process time to ask its user.
	refreshTimeout = time.Minute
	// refreshAhead keeps keys from running out while a request is on its way.
	refreshAhead = time.Minute
)

// signer gives the S3 client the keys that the AWS SDK finds. The client's own
// chain would send a request unsigned whenever it found none.
type signer struct {
	amazon, unsigned bool
	loaded           atomic.Pointer[aws.Config]
}

func newSigner(amazon bool) *signer {
	unsigned, _ := strconv.ParseBool(os.Getenv("AWS_NO_SIGN_REQUEST")) // Anything else means signed.
	return &signer{amazon: amazon, unsigned: unsigned}
}

// config reads the variables and files, the first time and after [signer.forget].
func (s *signer) config(ctx context.Context) (*aws.Config, error) {
	if loaded := s.loaded.Load(); loaded != nil {
		return loaded, nil
	}
	options := []func(*config.LoadOptions) error{
		config.WithDefaultRegion("us-east-1"),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = refreshAhead }),
	}
	if !s.amazon {
		// An instance's role is Amazon's own, and is never offered to another server.
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("reading the AWS settings (check AWS_PROFILE and ~/.aws/config): %w", err)
	}
	s.loaded.Store(&loaded)
	return &loaded, nil
}

// configuredEndpoint returns the S3 endpoint that the variables or the profile name, or "".
// The order is that of https://docs.aws.amazon.com/sdkref/latest/guide/feature-ss-endpoints.html.
func configuredEndpoint(ctx context.Context) (string, error) {
	loaded, err := newSigner(false).config(ctx)
	if err != nil {
		return "", err
	}
	if ignored, _, err := config.GetIgnoreConfiguredEndpoints(ctx, loaded.ConfigSources); ignored || err != nil {
		return "", err
	}
	endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	for _, source := range loaded.ConfigSources {
		if profile, ok := source.(config.SharedConfig); ok {
			endpoint = cmp.Or(endpoint, profile.Services.ServiceValues["s3"]["endpoint_url"], profile.BaseEndpoint)
		}
	}
	return endpoint, nil
}

// forget drops keys that the server refused, since their file may hold newer ones.
func (s *signer) forget() { s.loaded.Store(nil) }

func (s *signer) keys(ctx context.Context) (credentials.Value, error) {
	if s.unsigned {
		return credentials.Value{SignerType: credentials.SignatureAnonymous}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	loaded, err := s.config(ctx)
	if err != nil {
		return credentials.Value{}, err
	}
	found, err := loaded.Credentials.Retrieve(ctx)
	if _, program := errors.AsType[*processcreds.ProviderError](err); program {
		// The SDK would quote what the program printed, keys and all.
		err = errors.New("the profile's credential_process failed or printed no valid credentials")
	} else if err != nil && aws.IsCredentialsProvider(loaded.Credentials, &ec2rolecreds.Provider{}) {
		// The instance's role is the SDK's last resort.
		err = fmt.Errorf("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or for a public bucket AWS_NO_SIGN_REQUEST=true (%w)", err)
	}
	return credentials.Value{
		AccessKeyID: found.AccessKeyID, SecretAccessKey: found.SecretAccessKey, SessionToken: found.SessionToken, SignerType: credentials.SignatureV4,
	}, err
}

func (s *signer) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return s.Retrieve()
}

// Retrieve takes a failure for an outage, as there were keys when the store was opened.
func (s *signer) Retrieve() (credentials.Value, error) {
	value, err := s.keys(context.Background())
	if err != nil {
		s.forget()
		return value, fmt.Errorf("%w: %w: renewing them: %w", ErrUnavailable, ErrCredentials, err)
	}
	return value, nil
}

// IsExpired leaves the caching to the SDK.
func (*signer) IsExpired() bool { return true }
