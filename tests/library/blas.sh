#!/bin/sh
# With -fexternal-blas, MATMUL gives its local blocks to the xGEMM that is linked.
set -eu
hpfc=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# This DGEMM doubles its products, which shows that it ran.
cat >blas.f90 <<'END'
subroutine dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
  character :: ta, tb
  real(8) :: alpha, beta, a(lda,*), b(ldb,*), c(ldc,*)
  if (ta /= 'N' .or. tb /= 'N') error stop
  c(:m,:n) = beta*c(:m,:n) + 2*alpha*matmul(a(:m,:k), b(:k,:n))
end
subroutine sgemm
end
subroutine cgemm
end
subroutine zgemm
end
END
cat >product.f90 <<'END'
real(8) :: a(30,40), b(40,20), c(30,20)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b, c
forall (i = 1:30, j = 1:40) a(i,j) = i
forall (i = 1:40, j = 1:20) b(i,j) = j
c = matmul(a, b)
print '(i0)', nint(sum(c))
end
END
gfortran -c blas.f90
"$hpfc" -O1 -fexternal-blas product.f90 blas.o -o product
test "$(mpiexec -n 3 ./product)" = $((2 * 40 * 465 * 210))
