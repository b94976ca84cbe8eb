! The index of a loop inside a vector kernel is a variable of the host, reached by its address.
! PROCS: 1 2
! FLAGS: -Werror=replicated -O1
! FLAGS: -O1 -fopenmp
! ENV: OMP_NUM_THREADS=2
program outer_indices
  call work
end program outer_indices

recursive subroutine work
  implicit none
  integer, parameter :: n = 45, m = 6
  integer :: a(n,m), b(n,m), i, j, l, step
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b

  forall (i = 1:n, j = 1:m) a(i,j) = mod(i * j, 7)
  b = a + 1
  do step = 1, 2
    call multiply(2)
    print '(15i4)', a
  end do
contains
  recursive subroutine multiply(depth)
    integer :: depth

    if (depth > 1) call multiply(depth - 1)
    do l = 1, m
      do j = 1, m
        do i = 1, n
          a(i,j) = mod(a(i,j) + b(l,j) * b(i,l), 97)
        end do
      end do
    end do
  end subroutine multiply
end subroutine work
