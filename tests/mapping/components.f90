! Distributed components: allocatable, pointer and of explicit shape, in arrays, copies and calls.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
module levels
  implicit none
  type level
    integer :: n = 0
    integer, allocatable :: u(:,:), f(:,:)
    integer, pointer :: p(:) => null()
    integer :: fixed(0:8)
!HPF$ DISTRIBUTE u(*,BLOCK)
!HPF$ ALIGN WITH u :: f
!HPF$ DISTRIBUTE (BLOCK) :: p, fixed
  end type
  type hierarchy
    type(level), allocatable :: at(:)
  end type
  type record
    integer :: values(4)
!HPF$ DISTRIBUTE values(BLOCK)
  end type
contains
  subroutine create(x, n)
    type(level), intent(out) :: x
    integer, intent(in) :: n
    integer :: i, j
    x%n = n
    allocate (x%u(n,n), x%p(n))
    call grow(x%f, n)
    forall (i = 1:n, j = 1:n) x%u(i,j) = mod(i*j, 7)
    x%p = n
    x%fixed = [(i*n, i = 0, 8)]
  end subroutine

  subroutine grow(a, n)
    integer, allocatable :: a(:,:)
    integer :: n
    allocate (a(n,n))
    a = 1
  end subroutine

  recursive subroutine smooth(x, depth)
    type(level), intent(inout) :: x
    integer :: depth, i, j, work(x%n,x%n)
!HPF$ ALIGN WITH x%u :: work
    work = x%u
    do j = 2, x%n - 1
      do i = 1, x%n
        x%u(i,j) = work(i,j-1) + work(i,j+1) - x%f(i,j)
      end do
    end do
    if (depth > 1) call smooth(x, depth - 1)
  end subroutine

  function doubled(x) result(y)
    type(level), intent(in) :: x
    type(level) :: y
    y = x
    y%u = 2*x%u
  end function

  integer function total(a)
    integer :: a(:,:)
    total = sum(a)
  end function
end module

program components
  use levels
  implicit none
  type owner
    integer, allocatable :: list(:)
  end type
  type(hierarchy) :: h
  type(level) :: copy
  type(record) :: r
  type(owner) :: owners(4)
  integer :: l, i, j
  ! WARNING: 'owners' is replicated, because its type has pointer, allocatable or distributed
!HPF$ DISTRIBUTE owners(BLOCK)
  allocate (h%at(3))
  do l = 1, 3
    call create(h%at(l), 3*l + 2)
    call smooth(h%at(l), 2)
  end do
  do l = 3, 1, -1
    do j = 1, 5
      do i = 1, 5
        h%at(max(l-1, 1))%f(i,j) = h%at(l)%f(j,i) + h%at(l)%u(i,j)
      end do
    end do
  end do
  l = 2
  where (h%at(l)%u > 3) h%at(l)%f = h%at(l)%u
  copy = doubled(h%at(2))
  copy%p(2) = -5
  copy%fixed(1:) = copy%fixed(:7) + h%at(3)%fixed(1:)
  copy%f = h%at(3)%u(2:,::2)
  if (copy%u(2,2) > h%at(2)%u(2,2)) print *, 'copied', h%at(2)%p, h%at(2)%fixed(8)
  print *, total(copy%u), total(h%at(1)%f), shape(copy%f), maxval(copy%f), copy%fixed
  call move_alloc(copy%u, h%at(1)%u)
  print *, allocated(copy%u), size(h%at(1)%u), h%at(1)%u(3,:), associated(copy%p, h%at(2)%p)
  deallocate (h%at)
  r = record([1, 2, 3, 4])
  allocate (owners(2)%list(1))
  owners(2)%list(1) = r%values(3)
  print *, r, owners(2)%list, copy%p(:3)
end program
