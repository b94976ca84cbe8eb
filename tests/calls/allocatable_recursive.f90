! Distributed allocatables as allocatable arguments of procedures that cannot be inlined.
! FLAGS: -Werror=replicated
program allocatable_recursive
  integer, allocatable :: a(:), q(:,:)
!HPF$ DISTRIBUTE a(CYCLIC)
!HPF$ DISTRIBUTE q(*,BLOCK)
  call grow(a, 3)
  print *, a
  call grow(a, 2)
  print *, a
  allocate (q(0:2,7))
  q = 1
  call double(q, 3)
  print *, lbound(q), sum(q)
contains
  recursive subroutine grow(x, n)
    integer, allocatable :: x(:)
    integer, allocatable :: old(:)
!HPF$ INHERIT x
!HPF$ ALIGN old(i) WITH x(i)
    if (n > 1) call grow(x, n - 1)
    if (.not. allocated(x)) allocate (x(0))
    allocate (old(size(x)))
    old = x
    deallocate (x)
    allocate (x(size(old) + n))
    x(:size(old)) = old
    x(size(old)+1:) = n
  end subroutine

  recursive subroutine double(x, n)
    integer, allocatable :: x(:,:)
    x(0,:) = x(1,:) + x(0,:)*n
    if (n > 1) call double(x, n - 1)
  end subroutine
end program
