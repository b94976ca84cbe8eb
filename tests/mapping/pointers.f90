! Distributed pointers and targets. Those that need plain memory are replicated, with the reason.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
module makers
  implicit none
  integer, pointer :: kept(:,:) => null()
contains
  subroutine swap(p, q)
    integer, pointer :: p(:,:), q(:,:), t(:,:)
    t => p; p => q; q => t
  end subroutine

  function fresh(n) result(p)
    integer, intent(in) :: n
    integer, pointer :: p(:,:)
    allocate (p(0:n,n))
    p = n
  end function

  subroutine keep(x)
    integer, target :: x(:,:)
    kept => x
  end subroutine

  subroutine add(x, y)
    integer :: x(:,:), y(:,:)
    x = x + y
  end subroutine

  subroutine host(n)
    integer :: n
    integer, target :: t(n,n)
    integer, allocatable :: w(:)
    integer, pointer :: p(:,:)
!HPF$ DISTRIBUTE t(*,BLOCK)
!HPF$ DISTRIBUTE w(BLOCK)
    p => t
    call inner(3)
    call twice(t(2,:), n)
    print *, sum(t), sum(w)
  contains
    recursive subroutine inner(depth)
      integer :: depth
      if (depth == 1) allocate (w(n))
      if (depth > 1) call inner(depth - 1)
      p = depth; w = depth
    end subroutine
    subroutine twice(y, m)
      integer :: m, y(m)
      y = 2*y + w
    end subroutine
  end subroutine
end module

program pointers
  use makers
  implicit none
  integer, parameter :: n = 10
  integer, target :: a(0:n,n), b(0:n,n), alone(n), strided(n)
  integer, pointer :: old(:,:), new(:,:), inner(:,:), p(:), q(:), every_other(:)
  integer, allocatable :: left(:), right(:)
  integer :: i, j, step
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b
!HPF$ DISTRIBUTE (BLOCK) :: alone, left
!HPF$ DISTRIBUTE (CYCLIC), DYNAMIC :: p
  ! WARNING: 'strided' is replicated, because a pointer takes a part of it that is not a block
!HPF$ DISTRIBUTE strided(BLOCK)
  forall (i = 0:n, j = 1:n) a(i,j) = mod(i*j, 13)
  b = a
  old => a; new => b
  do step = 1, 3
    do j = 2, n - 1
      do i = 1, n - 1
        new(i,j) = (old(i-1,j) + old(i+1,j) + old(i,j-1) + old(i,j+1))/3
      end do
    end do
    call swap(old, new)
  end do
  print *, sum(a), sum(b), old(3,4), lbound(old), associated(old, b), associated(old, new)

  new => old
  do j = 2, n
    do i = 0, n
      new(i,j) = old(i,j-1) + 1
    end do
  end do
  inner => a(2:8,3:)
  inner(:,2:) = inner(:,:7) + a(1:7,4:)
  print *, sum(b), sum(a), ubound(inner), associated(inner, a(2:8,3:)), associated(inner, a)
  inner(-1:,5:) => b(1:7,3:)
  call add(inner, a(2:8,3:))
  call keep(a)
  kept(1,:) = -1
  print *, inner(-1,5), sum(b), a(0,:)

  new => fresh(7)
  old => new
  print *, sum(old + fresh(7)), shape(old)
  deallocate (old)
  nullify (new)
  print *, associated(old), associated(new), associated(new, a)

  allocate (p(n))
  q => p
  alone = [(i, i = 1, n)]
  q = alone**2
!HPF$ REDISTRIBUTE p(BLOCK)
  allocate (p(3))
  p = q(2:4)
  allocate (every_other(1))
  deallocate (every_other)
  every_other => strided(::2)
  strided = 1
  every_other = q(:5)
  allocate (left(n))
  left = q + strided
  call move_alloc(left, right)
  print *, p, right, allocated(left)
  call host(n)
end program
