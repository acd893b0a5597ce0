package dev.sieve.internal.store;

class PortableDiskTest extends DiskContract {
    @Override
    protected Backend connect() {
        return new DiskBackend(new DiskRoot(dir) {
            @Override
            void preferDescriptors() {}
        });
    }
}
