! Statements that need no temporary get none, and run over the target's own subscripts.
! DUMP-NOT lower: saved_
! DUMP-NOT lower: temp_
! DUMP-NOT lower: items_
! DUMP-NOT lower: deallocate
! DUMP lower: = 2, n - 1, 2 independent
program no_temporary
  implicit none
  integer :: n, i, j, k
  real, allocatable :: a(:,:), b(:,:)

  n = 8
  allocate (a(n,n), b(0:n-1,n))
  forall (i = 1:n, j = 1:n) a(i,j) = i + n*j
  b = 1
  a = a + cshift(b, 1, 2) + eoshift(b, -1) + transpose(b) + spread(b(:,1), 1, n)
  a(2:n-1:2,:) = a(1:n-2:2,:) + a(3:n:2,:)
  a(1,:) = a(n,:)
  a(2:n,:) = a(1:n-1,:)
  k = 3
  a(k+1:n,k+1:n) = a(k+1:n,k+1:n) - spread(a(k+1:n,k), 2, n-k)*spread(a(k,k+1:n), 1, n-k)
  forall (i = k+1:n) a(i,k) = a(i,k) - a(k,k)
  forall (j = 1:n) b(0:2,j) = [a(1,j), a(2,j), b(2,j) + 1]
  where (a > 20)
     a = a - b
     b = a
  elsewhere (a < 0)
     a = 0
  end where
  print *, sum(a), sum(b), count(a > b)
end program no_temporary
