"""When kernels are compiled, where their code is cached, and the threads that run them."""
