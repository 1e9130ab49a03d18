package dev.basalt.columnar.kernel;

/** Chooses the kernels once. {@link VectorKernels} is never loaded in a JVM that lacks its module. */
final class KernelChoice {
    static final Kernels BEST = choose();

    private KernelChoice() {}

    private static Kernels choose() {
        Kernels kernels = ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
                ? VectorKernels.create()
                : new PlainKernels();
        System.getLogger(Kernels.class.getName())
                .log(System.Logger.Level.DEBUG, "Column scans use the {0} kernels", kernels.name());
        return kernels;
    }
}
